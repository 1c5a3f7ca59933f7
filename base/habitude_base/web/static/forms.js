// Every form with method="post" calls the API with its fields as JSON, or with its file, and then the view is
// fetched again. On the form, or on the button that sends it:
//   data-method   another verb than POST
//   data-confirm  a question to ask first
//   data-done     what to say afterwards, unless the reply has a `message`
//   data-then     where to go afterwards
//   data-auto     send as soon as a field changes (on the form only)
//   data-keep     leave the fields as they are afterwards
// An empty field is left out unless it has data-even-empty, a checkbox is true or false, and a field with
// data-json is parsed.
// <output name="x"> shows the reply's x. A reply with a `question` is sent again with `confirmed` if agreed to.
// <output data-refusal> shows a refusal until the form is sent again, for one that takes a while to mend.
import { refresh } from "./live.js";

const TOAST_MILLISECONDS = { good: 4000, bad: 12000 };
let toastTimer;

function say(text, mood = "good") {
  const toast = document.getElementById("toast");
  toast.textContent = text;
  toast.className = `toast ${mood}`;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), TOAST_MILLISECONDS[mood]);
}

function agrees(question, answer) {
  const dialog = document.getElementById("question");
  dialog.querySelector("p").textContent = question;
  dialog.querySelector(".primary").textContent = answer;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

function fieldsOf(form, button) {
  const fields = {};
  for (const field of form.elements) {
    const counts = field.matches("input:not([type=file], [type=radio]), :checked, select, textarea");
    if (!field.name || field.disabled || !(counts || field === button)) continue;
    if (field.type === "checkbox") fields[field.name] = field.checked;
    else if (field.value === "" && !("evenEmpty" in field.dataset)) continue;
    else if (field.type === "number" || "json" in field.dataset) fields[field.name] = JSON.parse(field.value);
    else fields[field.name] = field.value;
  }
  return fields;
}

function keepWhatWasWritten(leaving) {
  const areas = [...document.querySelectorAll("textarea")];
  if (areas.some((each) => each.value !== each.defaultValue)) leaving.preventDefault();
}

async function call(address, method, fields, file) {
  const response = file
    ? await fetch(`${address}?${new URLSearchParams({ ...fields, name: file.name })}`, { method, body: file })
    : await fetch(address, { method, body: JSON.stringify(fields), headers: { "content-type": "application/json" } });
  const reply = (await response.json().catch(() => null)) ?? {};
  if (!response.ok) throw new Error(reply.message ?? `That failed, with status ${response.status}.`);
  return reply;
}

async function send(form, button) {
  const options = { ...form.dataset, ...button?.dataset };
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const [method, fields] = [options.method ?? "POST", fieldsOf(form, button)];
  if (options.confirm && !(await agrees(options.confirm, button?.textContent.trim() ?? "Yes"))) return;
  let reply = await call(address, method, fields, form.querySelector("[type=file]")?.files[0]);
  if (reply.question) {
    if (!(await agrees(reply.question, "Yes, do it"))) return;
    reply = await call(address, method, { ...fields, confirmed: true });
  }
  if (options.then) {
    removeEventListener("beforeunload", keepWhatWasWritten);
    return location.assign(options.then);
  }
  if (!("auto" in options || "keep" in options)) form.reset();
  for (const output of form.querySelectorAll("output[name]")) output.textContent = reply[output.name] ?? "";
  if (reply.message ?? options.done) say(reply.message ?? options.done);
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const refusal = form.querySelector("output[data-refusal]");
  refusal?.replaceChildren();
  try {
    await send(form, event.submitter);
  } catch (error) {
    const message = error instanceof TypeError ? "No connection. Try again." : error.message;
    if (refusal) form.querySelectorAll("output").forEach((each) => (each.value = each === refusal ? message : ""));
    else say(message, "bad");
    if ("auto" in form.dataset) form.reset();
  }
  form.ariaBusy = null;
  if (!form.dataset.then) await refresh();
});

addEventListener("beforeunload", keepWhatWasWritten);

document.addEventListener("change", ({ target }) => {
  if (target.form && "auto" in target.form.dataset) target.form.requestSubmit();
});
