// Finds a display's wiring by asking what the owner sees. The server chooses the questions.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Answer, QuizQuestion, QuizResult, QuizStep } from "../../connection/nodes-messages";
import { Mistake } from "../../connection/owner-api";
import { closeOnBack } from "../../owner/back";
import { useCommand } from "../../owner/command";
import { Dots } from "../../owner/dots";
import { Button, Input } from "../../owner/form";
import { capitalised } from "../../owner/wording";
import { nameOf } from "../displays";
import { ask, forThisPage, inTurn, usePattern } from "../nodes";
import { openSheet, Screen } from "../sheet";
import { StepForm } from "../step";
import { TakenNotice } from "../taken-notice";
import type { WiringJob } from "./job";
import { answerPicture, quizCard } from "./pictures";
import { WiringUpload } from "./upload";

const MOST_TILES = 8;
/** When there are too many numbers for a tile each, only these get tiles, and others are typed. */
const COMMON: Record<string, number[]> = {
  panels: [1, 2, 3, 4, 6, 8, 9, 16],
  width: [8, 10, 12, 16, 18, 24, 32, 64],
  height: [8, 10, 12, 16, 18, 24, 32, 64],
};
/** A browser keeps only some 50 entries of history, so its Back undoes at most this many answers. */
const MOST_BACKS = 20;

interface Given {
  topic: string;
  answer: Answer;
}

export function Quiz(job: WiringJob) {
  const { node, output, save } = job;
  const command = useCommand();
  const [step, setStep] = useState<Exclude<QuizStep, QuizResult>>();
  const answered = useRef<Given[]>([]);
  const given = answered.current;

  /** Lights the LEDs for what follows these answers. */
  const follow = async (given: Given[]) => {
    const answers = given.map(({ answer }) => answer);
    const next = await ask<QuizStep>(node, forThisPage("quiz"), { output, answers });
    if (next.step === "result") return next.output;
    answered.current = given;
    setStep(next);
    return undefined;
  };
  const go = async (given: Given[]) => {
    const wired = await inTurn(() => follow(given));
    if (wired) await save(wired);
  };
  const pattern = usePattern(command, () => follow(answered.current));
  const backs = given.map((_, count) => (
    <OnBack key={count} act={() => command.run(() => go(given.slice(0, count)))} />
  ));

  // Two questions in a row may have the same words, so the number shows that a tap was taken.
  const subject = `${step ? `Question ${given.length + 1} · ` : ""}${nameOf(output)}`;
  return (
    <>
      <Screen
        subject={subject}
        heading={step?.text ?? "Lighting the first LEDs…"}
        command={command}
      >
        <TakenNotice pattern={pattern} />
        {step?.step === "question" && !pattern.isTaken && (
          <Question
            {...step}
            given={given}
            reply={(answer) => go([...given, { topic: step.topic, answer }])}
          />
        )}
        {step?.step === "contradiction" && !pattern.isTaken && (
          <Button class="loud" onTap={() => go(given.slice(0, step.keep))}>
            Look again
          </Button>
        )}
        <div class="actions foot">
          {given.length > 0 && <Button onTap={() => go(given.slice(0, -1))}>Back</Button>}
          <Button onTap={() => openSheet(<WiringUpload {...job} />)}>Use a wiring file</Button>
        </div>
      </Screen>
      {backs.slice(-MOST_BACKS)}
    </>
  );
}

/** While it is drawn, it has an entry in the browser's history, and Back calls `act`. */
function OnBack({ act }: { act(): void }) {
  const latest = useRef(act);
  latest.current = act;
  useEffect(() => closeOnBack(() => latest.current()), []);
  return null;
}

type Reply = (answer: Answer) => Promise<void>;

function Question(props: QuizQuestion & { given: Given[]; reply: Reply }) {
  const { topic, choices, given, reply } = props;
  const isTyped = choices.length > MOST_TILES;
  const offered = isTyped ? choices.filter((n) => COMMON[topic]?.includes(+n) ?? true) : choices;
  const count = (topic: string) => Number(given.find((each) => each.topic === topic)?.answer ?? 1);
  return (
    <>
      {topic === "card" && (
        <div class="expected">
          <Dots art={quizCard(count("across"), count("panels") / count("across"))} />
        </div>
      )}
      <div class="answers" data-topic={typeof choices[0] === "number" ? "number" : topic}>
        {offered.map((answer) => {
          const art = answerPicture(topic, answer);
          return (
            <Button key={answer} class="answer" onTap={() => reply(answer)}>
              {art && <Dots art={art} />}
              {capitalised(`${answer}`.replace("-", " "))}
            </Button>
          );
        })}
      </div>
      {offered.length < choices.length && <OtherNumber choices={choices} reply={reply} />}
    </>
  );
}

function OtherNumber({ choices, reply }: { choices: Answer[]; reply: Reply }) {
  const [typed, setTyped] = useState("");
  const submit = () => {
    if (choices.includes(Number(typed))) return reply(Number(typed));
    const isEvery = choices.length === Number(choices.at(-1)) - Number(choices[0]) + 1;
    const allowed = isEvery
      ? `a number from ${choices[0]} to ${choices.at(-1)}`
      : "a number that fits your answers so far";
    throw new Mistake("answer", `Type ${allowed}.`);
  };
  return (
    <StepForm class="line" onSubmit={submit}>
      <Input
        name="answer"
        label="Another number"
        inputMode="numeric"
        value={typed}
        onValue={setTyped}
      />
      <button type="submit" class="loud">
        OK
      </button>
    </StepForm>
  );
}
