import '../ui/base.css';
import './phone.css';
import { createRoot } from 'react-dom/client';
import { loadFont } from '../terminal/xterm';
import { Phone } from './Phone';

await loadFont();
createRoot(document.getElementById('root') ?? document.body).render(<Phone />);
