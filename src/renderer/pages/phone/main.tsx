import '@fontsource-variable/jetbrains-mono/wght.css';
import '../../ui/base.css';
import './phone.css';
import { createRoot } from 'react-dom/client';
import { token } from '../../client/session';
import { connect } from './connection';
import { Phone } from './Phone';
import { fitAboveKeyboard } from './viewport';

fitAboveKeyboard();
if (token()) void connect();
createRoot(document.getElementById('root') ?? document.body).render(<Phone />);
