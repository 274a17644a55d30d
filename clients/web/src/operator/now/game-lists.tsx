// The games to pick from, and what they have saved.

import { Button, Scope } from "../../owner/form";
import { LeftOutGames } from "../../owner/left-out-games";
import { send, show, state } from "../../owner/store";

export function PlayNow() {
  const playable = state().games.filter(({ problem }) => !problem);
  return (
    <Scope class="card">
      <h2>Play now</h2>
      <div id="games" class="tiles">
        {playable.map(({ game, title, benched }) => (
          <Button
            key={game}
            class="tile"
            aria-current={game === show.value?.game}
            onTap={() => send("POST", "playing", { pick: game })}
          >
            {title}
            {benched && <small>Kept failing. Tap to retry</small>}
          </Button>
        ))}
      </div>
      <LeftOutGames />
    </Scope>
  );
}

/** Wipe asks for no confirmation, because an offensive picture must leave the wall quickly. */
export function SavedGames() {
  const { saved } = state();
  if (!saved.length) return null;
  return (
    <ul id="saved" class="card rows">
      {saved.map(({ game, title, size }) => (
        <Scope as="li" key={game}>
          <span class="who">
            {title}
            <small>{Math.ceil(size / 1000)} KB saved</small>
          </span>
          <Button
            aria-label={`Wipe ${title}`}
            onTap={() => send("DELETE", `saved/${encodeURIComponent(game)}`)}
          >
            Wipe
          </Button>
        </Scope>
      ))}
    </ul>
  );
}
