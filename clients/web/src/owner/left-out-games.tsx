// The games in the playlist that cannot be played on this wall, each with the reason.

import { state } from "./store";

export function LeftOutGames() {
  const leftOut = state().games.filter(({ problem }) => problem);
  if (!leftOut.length) return null;
  return (
    <details id="left-out">
      <summary>
        {leftOut.length === 1 ? "One game is" : `${leftOut.length} games are`} left out
      </summary>
      <ul>
        {leftOut.map(({ game, problem }) => (
          <li key={game}>
            <small>{problem}</small>
          </li>
        ))}
      </ul>
    </details>
  );
}
