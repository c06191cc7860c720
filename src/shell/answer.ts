/** Whether a test holds. Undefined if that is only known at run time. */
export type Answer = boolean | undefined;

export function opposite(answer: Answer): Answer {
  return answer === undefined ? undefined : !answer;
}

export function anyOf(answers: readonly Answer[]): Answer {
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

export function allOf(answers: readonly Answer[]): Answer {
  return opposite(anyOf(answers.map(opposite)));
}
