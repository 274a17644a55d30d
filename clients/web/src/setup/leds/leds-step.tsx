// The first step: the displays that the wall has, and the ways to add more.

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
        <Finder />
        <OtherNodes />
        <Television />
      </Step>
      <Sheet />
    </>
  );
}
