// Runs requests one after another.

/** Makes a function that starts each request once all earlier ones have ended, even by failing. */
export function serialQueue() {
  let last: Promise<unknown> = Promise.resolve();
  return <Answer>(request: () => Promise<Answer>): Promise<Answer> => {
    const answer = last.then(request);
    last = answer.catch(() => {});
    return answer;
  };
}
