// Says whether phones will be able to track the wall, by running the same tracker as they do.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Quad } from "../../ar/tracking/homography";
import { RemoteTracker } from "../../ar/tracking/remote-tracker";

const WORDS = {
  checking: "Checking that phones can track this…",
  good: "Phones can track this wall.",
  plain: "Too plain to track. Move the corners or stand further back, to take in more detail.",
  broken: "The tracker did not load here, so this photo is unchecked. Reload to try again.",
};

/** The tracker takes much of a phone's memory, so it lives only as long as this is shown. */
export function Verdict({ image, corners }: { image: HTMLImageElement; corners: Quad }) {
  const [verdict, setVerdict] = useState<keyof typeof WORDS>("checking");
  const tracker = useRef<RemoteTracker | undefined>(undefined);
  const closeTracker = () => {
    tracker.current?.close();
    tracker.current = undefined;
  };
  useLayoutEffect(() => closeTracker, []);
  useLayoutEffect(() => {
    let isCurrent = true;
    setVerdict("checking");
    createImageBitmap(image).then(async (picture) => {
      if (!isCurrent) return picture.close();
      tracker.current ??= new RemoteTracker(
        () => {},
        () => {
          closeTracker();
          setVerdict("broken");
        },
      );
      const question = { to: "learn", picture, corners, isLive: false } as const;
      const isTrackable = await tracker.current.ask(question);
      if (isCurrent && tracker.current) setVerdict(isTrackable ? "good" : "plain");
    });
    return () => {
      isCurrent = false;
    };
  }, [image, `${corners}`]);
  return (
    <p class="camera-verdict" role="status" data-verdict={verdict}>
      {WORDS[verdict]}
    </p>
  );
}
