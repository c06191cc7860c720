const quiz = document.getElementById("quiz");
const score = document.getElementById("score");
const questions = [...quiz.querySelectorAll("fieldset")];

function grade(question) {
  const options = [...question.querySelectorAll("input")];
  const right = options.every((option) => option.checked === (option.dataset.right === "true"));
  const answered = options.some((option) => option.checked);
  // A question that was skipped keeps its answer to itself.
  question.className = !answered ? "" : right ? "graded right" : "graded wrong";
  question.disabled = answered;
  question.querySelector(".verdict").textContent = right ? "Right." : "Not quite.";
  question.querySelector(".feedback").hidden = !answered;
  return { right, answered };
}

quiz.addEventListener("submit", (event) => {
  event.preventDefault();
  const results = questions.map(grade);
  const right = results.filter((result) => result.right).length;
  const open = results.filter((result) => !result.answered).length;
  const remark = open > 0 ? `, ${open} unanswered` : right === results.length ? ": passed" : "";
  score.value = `${right} of ${results.length} right${remark}`;
});

quiz.addEventListener("reset", () => {
  score.value = "";
  for (const question of questions) {
    question.className = "";
    question.disabled = false;
    question.querySelector(".feedback").hidden = true;
  }
});
