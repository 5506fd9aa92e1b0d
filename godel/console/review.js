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

async function teach(route) {
  const lesson = await post("feedback", { text: asked.questions[at].text, route });
  if (lesson.new_route) asked.routes.push(lesson.route);
  at += 1;
  answered += 1;
  return `Taught: ${lesson.route ?? "no route"}`;
}

async function skip() {
  await post("review/skip", { text: asked.questions[at].text });
  at += 1;
  return "Skipped";
}

function quit() {
  at = asked.questions.length;
  return "";
}

function show() {
  const question = asked.questions[at];
  byId("question").hidden = !question;
  byId("end").hidden = Boolean(question);
  byId("other").hidden = true;
  document.activeElement.blur();
  byId("progress").value = at / (asked.questions.length || 1);
  byId("place").textContent = question ? `${at + 1} of ${asked.questions.length}` : "";
  if (question) showQuestion(question);
  else showEnd();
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
  const choice = /^[1-9]$/.test(key) ? question.choices[key - 1] : undefined;
  if (choice !== undefined) return () => step(() => teach(choice));
  return { n: () => step(() => teach(null)), o: askForRoute, s: () => step(skip), q: () => step(quit) }[key];
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") show();
  if (event.target === byId("route") || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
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
  else if (asked.routes.includes(name) || name === newRoute) step(() => teach(name));
  else {
    newRoute = name;
    notify(`There is no route “${name}”. Enter again makes it a new one.`, "bad");
  }
});

step(load);
