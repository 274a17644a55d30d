// The first step: the displays that the wall has, and the ways to add more.

import { state } from "../../owner/store";
import { IdleQuestion } from "../idle-question";
import { Sheet } from "../sheet";
import { Step } from "../step";
import { DisplayList } from "./display-list";
import { Finder } from "./finder";
import { OtherNodes, WaitingNodes } from "./other-nodes";
import { Television } from "./television";

export function LedsStep() {
  return (
    <>
      <Step heading="Find your LEDs" lead="Switch them on, and add each controller.">
        <WaitingNodes />
        <DisplayList />
        {state().setup.displays.length > 0 && <IdleQuestion />}
        <Finder />
        <OtherNodes />
        <Television />
      </Step>
      <Sheet />
    </>
  );
}
