// The last step. It lists what is still wrong, and offers the set-up as config files.

import { Button, Scope } from "../owner/form";
import { LiveWall } from "../owner/live-wall";
import { api, state } from "../owner/store";
import { download } from "../ui/download";
import { IdleQuestion } from "./idle-question";
import { inTurn, nodePath, nodeTitle } from "./nodes";
import { Step } from "./step";

/** Leaves for the operator's page, once the changes that are on their way have been saved. */
export async function finish(): Promise<void> {
  await inTurn(() => api().call("POST", "setup/done"));
  location.assign("operator");
}

export function DoneStep() {
  const { problems, setup } = state();
  const { width, height, displays, nodes } = setup;
  const lit = displays.filter(({ report }) => report?.state === "lit").length;
  const isWell = lit > 0 && lit === displays.length && problems.length === 0;
  const leds = displays.length
    ? `${lit} of ${displays.length} ${displays.length === 1 ? "display" : "displays"} lit`
    : "no LEDs: it shows on screens and through cameras";
  const texts = new Set(problems.map(({ text, since }) => `${text} ${since}.`));
  return (
    <Step
      heading={isWell ? "The wall is lit" : "Nearly there"}
      lead={`The wall is ${width} × ${height}, with ${leds}. Everything is saved.`}
    >
      <LiveWall id="finished-wall" />
      <ul class="card" aria-label="Problems">
        {[...texts].map((text) => (
          <li key={text} class="note">
            {text}
          </li>
        ))}
      </ul>
      <IdleQuestion />
      <Scope class="stack">
        <Button class="loud" onTap={finish}>
          Run the wall
        </Button>
      </Scope>
      <Scope class="card">
        <h2>The same set-up, as files</h2>
        <DownloadButton path="wall.toml" owner="The server" />
        {nodes.map(
          ({ name, settings }) =>
            settings.output.length > 0 && (
              <DownloadButton
                key={name}
                path={`${nodePath(name)}/node.toml`}
                owner={nodeTitle(name)}
              />
            ),
        )}
      </Scope>
    </Step>
  );
}

function DownloadButton({ path, owner }: { path: string; owner: string }) {
  return (
    <Button class="file" onTap={async () => download(await api().file(`setup/${path}`))}>
      {path.split("/").at(-1)}
      <small>{owner}</small>
    </Button>
  );
}
