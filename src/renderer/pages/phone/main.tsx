import '@fontsource-variable/jetbrains-mono/wght.css';
import '../../ui/base.css';
import './phone.css';
import { createRoot } from 'react-dom/client';
import { Phone } from './Phone';
import { fitAboveKeyboard } from './viewport';

fitAboveKeyboard();
createRoot(document.getElementById('root') ?? document.body).render(<Phone />);
