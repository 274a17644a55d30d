// Finds a display's wiring by asking what the owner sees. The server chooses the questions.

import type {
  Answer,
  QuizContradiction,
  QuizQuestion,
  QuizStep,
} from "../../connection/nodes-messages";
import { make } from "../../ui/dom";
import { dots } from "../../ui/dots";
import {
  button,
  capitalised,
  labelled,
  numberInput,
  onSubmit,
  submitButton,
} from "../../ui/widgets";
import { nameOf } from "../displays";
import type { WiringJob } from "./job";
import { answerPicture, quizCard } from "./pictures";
import { wiringUpload } from "./upload";

const MOST_TILES = 8;
/** Where there are more numbers than tiles, these get one, and any other is typed. */
const COMMON: Record<string, number[]> = {
  panels: [1, 2, 3, 4, 6, 8, 9, 16],
  width: [8, 10, 12, 16, 18, 24, 32, 64],
  height: [8, 10, 12, 16, 18, 24, 32, 64],
};

interface Given {
  topic: string;
  answer: Answer;
}

/** Owns the answers so far, and the sheet until the wiring is saved or the owner leaves. */
export class Quiz {
  private given: Given[] = [];

  constructor(private readonly job: WiringJob) {}

  async start(): Promise<void> {
    await this.go([], true);
  }

  private async go(given: Given[], isFirst = false): Promise<void> {
    const { setup, sheet, node, output, save } = this.job;
    const answers = given.map(({ answer }) => answer);
    const step = await setup.ask<QuizStep>(node, "quiz", { output, answers });
    if (!isFirst && !sheet.isOpen) return;
    if (step.step === "result") return save(step.output);
    this.given = given;
    const content = step.step === "question" ? this.question(step) : this.contradiction(step);
    const back = button("quiet", "Back", () => this.go(given.slice(0, -1)));
    back.hidden = given.length === 0;
    const file = button("quiet", "Use a wiring file", () => wiringUpload(this.job));
    // Two questions in a row may have the same words, so the number shows that a tap was taken.
    const subject = `${nameOf(output)} · question ${given.length + 1}`;
    sheet.show(subject, step.text, ...content, make("div", "actions foot", back, file));
  }

  private question({ topic, choices }: QuizQuestion): Element[] {
    const reply = (answer: Answer) => this.go([...this.given, { topic, answer }]);
    const isTyped = choices.length > MOST_TILES;
    const offered = isTyped ? choices.filter((n) => COMMON[topic]?.includes(+n) ?? true) : choices;
    const tiles = offered.map((answer) => {
      const tile = button("answer", capitalised(`${answer}`.replace("-", " ")), () =>
        reply(answer),
      );
      const art = answerPicture(topic, answer);
      if (art) tile.prepend(dots(art));
      return tile;
    });
    const answers = make("div", "answers", ...tiles);
    answers.dataset.topic = typeof choices[0] === "number" ? "number" : topic;
    if (topic === "card") return [this.card(), answers];
    if (offered.length === choices.length) return [answers];
    const other = numberInput("answer", { required: true, min: "1", max: `${choices.at(-1)}` });
    const form = make("form", "line", labelled("Another number", other), submitButton("OK"));
    onSubmit(form, () => reply(other.valueAsNumber));
    return [answers, form];
  }

  private card(): Element {
    const count = (topic: string) => Number(this.given.find((g) => g.topic === topic)?.answer ?? 1);
    const across = count("across");
    return make("div", "expected", dots(quizCard(across, count("panels") / across)));
  }

  private contradiction({ keep }: QuizContradiction): Element[] {
    return [button("loud", "Look again", () => this.go(this.given.slice(0, keep)))];
  }
}
