"use strict";

const WHY = {
  audit: "Drawn at random, to measure the router",
  disagreement: "The router and a pending candidate disagree",
  unsure: "The router is unsure",
};
const token = new URLSearchParams(location.search).get("token");
const byId = (id) => document.getElementById(id);
let asked = { questions: [], routes: [], possible_routes: [] };
let at = 0;
let answered = 0;
let busy = false;
let newRoute = null;
let chosen = null; // The route that was chosen, while its arguments are asked about.

// Strings that are appended become text nodes, never markup.
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function notify(text, tone = "") {
  Object.assign(byId("notice"), { textContent: text, className: tone });
}

async function post(path, body) {
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// A key that is pressed while an answer is being saved would answer a question that is not shown yet.
async function step(work) {
  if (busy) return;
  busy = true;
  try {
    notify(await work());
    show();
  } catch (error) {
    notify(`That failed: ${error.message}`, "bad");
  } finally {
    busy = false;
  }
}

async function load() {
  asked = await post("review/questions", {});
  at = answered = 0;
  return "";
}

function choose(route) {
  if (!Object.hasOwn(asked.questions[at].found, route)) return teach(route);
  chosen = route;
  return "";
}

// Without `given`, nothing is said of the arguments.
async function teach(route, given) {
  const lesson = await post("feedback", { text: asked.questions[at].text, route, ...given });
  if (lesson.new_route) asked.routes.push(lesson.route);
  chosen = null;
  at += 1;
  answered += 1;
  return `Taught: ${lesson.route ?? "no route"}${given ? ", with its arguments" : ""}`;
}

async function skip() {
  await post("review/skip", { text: asked.questions[at].text });
  at += 1;
  return "Skipped";
}

async function quit() {
  if (chosen !== null) await teach(chosen);
  at = asked.questions.length;
  return "";
}

function show() {
  const question = asked.questions[at];
  byId("question").hidden = !question;
  byId("end").hidden = Boolean(question);
  byId("other").hidden = byId("editing").hidden = true;
  byId("arguments").hidden = chosen === null;
  byId("choices").hidden = byId("others").hidden = chosen !== null;
  document.activeElement.blur();
  byId("progress").value = at / (asked.questions.length || 1);
  byId("place").textContent = question ? `${at + 1} of ${asked.questions.length}` : "";
  if (!question) showEnd();
  else if (chosen === null) showQuestion(question);
  else showArguments(question.text, question.found[chosen]);
}

function showArguments(text, guess) {
  const letters = Array.from(text); // Offsets count code points.
  const parts = guess.entities.flatMap(({ entity, start, end }, index) => [
    letters.slice(guess.entities[index - 1]?.end ?? 0, start).join(""),
    element("mark", letters.slice(start, end).join(""), element("small", entity)),
  ]);
  const values = Object.entries(guess.values).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  byId("edit").hidden = guess.arguments !== null; // Marks alone would lose those that stand nowhere in the text.
  byId("why").textContent = "Are these all of its arguments?";
  byId("text").replaceChildren(...parts, letters.slice(guess.entities.at(-1)?.end ?? 0).join(""));
  const remark = values.length || parts.length ? "" : " with no arguments";
  byId("call").replaceChildren(element("code", [chosen, ...values].join(" ")), remark);
}

function askForMarks({ text, found }) {
  if (byId("edit").hidden) return;
  byId("editing").hidden = false;
  byId("marked").value = found[chosen].marked ?? text;
  byId("marked").focus();
}

function showQuestion(question) {
  byId("why").textContent = WHY[question.kind] ?? `Labelled ${question.label}, which the router doubts`;
  byId("text").textContent = question.text;
  const buttons = question.choices.map((choice, index) => {
    const button = element("button", element("kbd", index + 1), element("bdi", choice));
    button.dataset.key = index + 1;
    return button;
  });
  byId("choices").replaceChildren(...buttons);
}

function showEnd() {
  const total = asked.questions.length;
  byId("outcome").textContent = total ? `You answered ${answered} of ${total}` : "Nothing to ask";
  byId("advice").textContent = total
    ? "Each answer applies at once, and the next night learns from it."
    : "Give requests to godel observe, or set log_requests in godel.toml.";
  const clusters = asked.possible_routes.flatMap((cluster) => [
    element("h3", `A possible new route, with ${cluster.requests} unrouted requests`),
    element("ul", ...cluster.examples.map((text) => element("li", element("bdi", text)))),
  ]);
  byId("clusters").replaceChildren(...clusters);
}

function askForRoute() {
  byId("routes").replaceChildren(...asked.routes.map((name) => new Option(name, name)));
  byId("other").hidden = false;
  byId("route").value = "";
  byId("route").focus();
  newRoute = null;
}

function actionFor(key) {
  const question = asked.questions[at];
  if (!question) return key === "m" ? () => step(load) : undefined;
  if (chosen !== null) {
    const guess = question.found[chosen];
    const confirm = () => teach(chosen, { entities: guess.entities, arguments: guess.arguments });
    const alone = () => teach(chosen);
    return { y: () => step(confirm), e: () => askForMarks(question), s: () => step(alone), q: () => step(quit) }[key];
  }
  const choice = /^[1-9]$/.test(key) ? question.choices[key - 1] : undefined;
  if (choice !== undefined) return () => step(() => choose(choice));
  return { n: () => step(() => teach(null)), o: askForRoute, s: () => step(skip), q: () => step(quit) }[key];
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !busy) {
    if (byId("editing").hidden) chosen = null;
    show();
  }
  if (event.target.matches("input") || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = actionFor(event.key.toLowerCase());
  if (action) {
    event.preventDefault();
    action();
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (button) actionFor(button.dataset.key)?.();
});

byId("other").addEventListener("submit", (event) => {
  event.preventDefault();
  const name = byId("route").value.trim();
  if (!name) show();
  else if (asked.routes.includes(name) || name === newRoute) step(() => choose(name));
  else {
    newRoute = name;
    notify(`There is no route “${name}”. Enter again makes it a new one.`, "bad");
  }
});

byId("editing").addEventListener("submit", (event) => {
  event.preventDefault();
  step(() => teach(chosen, { marked: byId("marked").value.trim() }));
});

step(load);
