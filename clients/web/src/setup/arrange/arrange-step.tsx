// Placing, turning and mirroring the displays, which gives the wall its size.

import { useEffect, useState } from "preact/hooks";
import {
  type CardShown,
  type DisplayState,
  type OutputTable,
  TRIAL_S,
} from "../../connection/nodes-messages";
import { useCommand } from "../../owner/command";
import { Dots } from "../../owner/dots";
import { Button, Input, Problem, Scope, useScope } from "../../owner/form";
import { LeftOutGames } from "../../owner/left-out-games";
import { LiveWall } from "../../owner/live-wall";
import { api, send, state } from "../../owner/store";
import { Badge, colorOf, Who } from "../displays";
import { forThisPage, identify, inTurn, usePattern } from "../nodes";
import { Step, StepForm } from "../step";
import { useTyped, wholeNumber } from "../typed";
import { useUnsaved } from "../unsaved";
import { testCard } from "../wiring/pictures";
import { Board } from "./board";
import { packed, type Tile } from "./tiles";

type Places = Record<string, readonly [x: number, y: number]>;

export function ArrangeStep() {
  const { width, height, games } = state().setup;
  const [chosenId, choose] = useState<string>();
  const [isCardOn, setCardOn] = useState(false);
  const moving = useCommand();
  const [places, move] = useUnsaved<Places>({}, moving, savePlaces);
  const displays = state().setup.displays.map((display): DisplayState => {
    const [x, y] = places[display.id] ?? display.tile;
    return { ...display, tile: [x, y, display.tile[2], display.tile[3]] };
  });
  const chosen = displays.find(({ id }) => id === chosenId) ?? displays[0];
  const moveTo = (tiles: Tile[]) => {
    // Pack the tiles as the server will, so that the next move starts from the same numbers.
    const all = displays.every(({ output }) => output) ? packed(tiles) : tiles;
    move(Object.fromEntries(all.map(([x, y], index) => [displays[index]?.id, [x, y]])));
  };
  const heading = (
    <>
      Arrange
      <span id="wall-size" role="status">
        {width} × {height}
      </span>
    </>
  );
  return (
    <Step heading={heading} lead={leadFor(displays)}>
      <Board
        displays={displays}
        wall={[width, height]}
        selected={chosen?.id}
        onSelect={choose}
        onMove={moveTo}
      >
        {isCardOn ? <WallCard onEnd={() => setCardOn(false)} /> : <LiveWall />}
      </Board>
      <Problem reason={moving.reasonFor("")} />
      {chosen?.output && (
        <Tools
          key={chosen.id}
          {...chosen}
          output={chosen.output}
          onIdentify={() => setCardOn(false)}
        />
      )}
      {(chosen || isCardOn) && (
        <button
          type="button"
          class="card switch"
          aria-pressed={isCardOn}
          onClick={() => setCardOn(!isCardOn)}
        >
          Show a test card
        </button>
      )}
      <WallSize />
      <small>
        {games.length
          ? `Games for this wall: ${games.map(({ title }) => title).join(", ")}.`
          : "No game fits this wall."}
      </small>
      <LeftOutGames />
      {chosen && (
        <small id="keys">
          The arrow keys also move a display. Hold Shift to move it by one LED.
        </small>
      )}
    </Step>
  );
}

function leadFor(displays: DisplayState[]): string {
  if (displays.length === 0) return "This wall has no LEDs, so you can choose any size.";
  const canMove = displays.some(({ output }) => output);
  return canMove ? "Drag each display to where it hangs." : "These displays cannot be moved here.";
}

function savePlaces(wanted: Places): Promise<unknown> {
  return inTurn(async () => {
    const moved = state().setup.displays.filter(
      ({ id, tile }) => wanted[id] && `${wanted[id]}` !== `${tile.slice(0, 2)}`,
    );
    const places = Object.fromEntries(moved.map(({ id }) => [id, wanted[id]]));
    if (moved.length) await send("POST", "setup/move", { places });
  });
}

/** The test card, on the page and on the LEDs, until its time is up or another page ends it. */
function WallCard({ onEnd }: { onEnd(): void }) {
  const { width, height, patterns_revision } = state().setup;
  const [shown, setShown] = useState<CardShown>();
  usePattern(useScope(), async () => {
    setShown(undefined);
    setShown(await api().call<CardShown>("POST", forThisPage("setup/card")));
  });
  const isOver = shown && shown.patterns_revision < patterns_revision;
  useEffect(() => void (isOver && onEnd()), [isOver]);
  useEffect(() => {
    const timer = setTimeout(onEnd, TRIAL_S * 1000);
    return () => clearTimeout(timer);
  }, []);
  return <Dots art={testCard(width, height)} />;
}

function Tools(props: DisplayState & { output: OutputTable; onIdentify(): void }) {
  const { id, node, name, output, onIdentify } = props;
  const command = useCommand();
  const stored = { rotation: output.rotation ?? 0, mirror: output.mirror ?? false };
  const [{ rotation, mirror }, orient] = useUnsaved<{ rotation: number; mirror: boolean }>(
    stored,
    command,
    (output) => inTurn(() => send("PATCH", `setup/displays/${id}`, { output })),
  );
  const turn = () => orient({ mirror, rotation: (rotation + 90) % 360 });
  // The node mirrors first and then turns, so a flip as seen must also turn the other way.
  const flip = () => orient({ mirror: !mirror, rotation: (360 - rotation) % 360 });
  const blink = () => {
    onIdentify();
    return identify(node, output);
  };
  return (
    <Scope class="card" style={colorOf(id)}>
      <p class="line">
        <Badge id={id} />
        <Who name={name} />
      </p>
      <div class="actions" aria-busy={command.isPending.value || undefined}>
        <Button onTap={blink}>Identify</Button>
        <button type="button" class="quiet" onClick={turn}>
          Turn
        </button>
        <button type="button" class="quiet" aria-pressed={mirror} onClick={flip}>
          Mirror
        </button>
      </div>
      <Problem reason={command.reasonFor("")} />
    </Scope>
  );
}

/** Why the wall has its size, where that is not simply the box around its displays. */
function WallSize() {
  const { size_from, locked, displays } = state().setup;
  if (size_from === "given")
    return (
      <p id="size-lock" class="lock">
        {locked["wall.width"] ?? locked["wall.height"]}
      </p>
    );
  if (size_from === "displays") return null;
  if (!displays.some(({ output }) => output?.region)) return <SizeForm />;
  return (
    <Scope class="card">
      <p class="note">The wall’s size was set by hand, so it does not follow these displays.</p>
      <Button onTap={() => send("POST", "setup/fit")}>Fit the wall to its displays</Button>
    </Scope>
  );
}

function SizeForm() {
  const width = useTyped(`${state().setup.width}`);
  const height = useTyped(`${state().setup.height}`);
  const save = async () => {
    const wall = {
      width: wholeNumber("wall.width", width.value),
      height: wholeNumber("wall.height", height.value),
    };
    await send("PATCH", "settings", { wall });
    for (const side of [width, height]) side.saved();
  };
  return (
    <StepForm id="size" class="card fields" onSubmit={save}>
      {Object.entries({ width, height }).map(([side, { value, set }]) => (
        <Input
          key={side}
          name={`wall.${side}`}
          label={`The wall’s ${side}`}
          class="half"
          inputMode="numeric"
          value={value}
          onValue={set}
        />
      ))}
      <button type="submit" class="loud">
        Set the size
      </button>
    </StepForm>
  );
}
