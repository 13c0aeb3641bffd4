// Confetti over the board, for a win or a new best.

import { byId, make, prefersReducedMotion } from "./dom.js";

const CONFETTI_PIECES = 48;
const CONFETTI_MS = 1800;

export function throwConfetti() {
  if (prefersReducedMotion.matches) {
    return;
  }
  const frame = byId("frame");
  for (let count = 0; count < CONFETTI_PIECES; count += 1) {
    const piece = make("i", { class: "confetti" });
    piece.style.background = `hsl(${Math.random() * 360} 90% 60%)`;
    const [across, up] = [Math.random() - 0.5, Math.random() / 2].map((share) => share * frame.clientWidth);
    const path = [
      { translate: "0 0", easing: "ease-out" },
      { translate: `${0.7 * across}px ${-up}px`, opacity: 1, offset: 0.3, easing: "ease-in" },
      { translate: `${across}px ${frame.clientWidth / 2.2}px`, rotate: `${3 * across}deg`, opacity: 0 },
    ];
    frame.append(piece);
    piece.animate(path, CONFETTI_MS * (0.7 + Math.random() / 2)).onfinish = () => piece.remove();
  }
}
