const form = document.getElementById("settings");
const FIELDS = ["accessLevel", "directPort", "vapixHost", "vapixUser", "vapixPass"];

async function ask(cgi, changes) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(changes) };
  const response = await fetch(new URL(cgi, location.origin + location.pathname), changes ? post : {});
  if (response.status === 503) throw new Error("EdgeMCP is stopped or still starting.");
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

async function show() {
  const line = document.getElementById("status");
  try {
    const [status, settings] = await Promise.all([ask("status.cgi"), ask("settings.cgi")]);
    const { vapix } = status;
    const camera = vapix.ok ? `Connected to ${vapix.model}, AXIS OS ${vapix.firmware}.` : `${vapix.message} ${vapix.hint}`;
    line.textContent = [`Version ${status.version}.`, camera, ...status.problems].join(" ");
    const addresses = Object.entries(status.endpoints).filter(([, url]) => url);
    document.getElementById("addresses").replaceChildren(
      ...addresses.map(([name, url]) => Object.assign(document.createElement("li"), { textContent: `${name}: ${new URL(url, location.origin)}` })),
    );
    for (const name of FIELDS) form.elements[name].value = settings[name] ?? "";
    form.elements.directPortEnabled.checked = settings.directPortEnabled;
  } catch (error) {
    line.textContent = error.message;
    setTimeout(show, 3000);
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const changes = Object.fromEntries(FIELDS.map((name) => [name, form.elements[name].value]));
  const line = document.getElementById("saved");
  try {
    const answer = await ask("settings.cgi", { ...changes, directPortEnabled: form.elements.directPortEnabled.checked });
    line.textContent = answer.generatedToken ? `Saved. Your key, shown only now: ${answer.generatedToken}` : "Saved.";
    await show();
  } catch (error) {
    line.textContent = `Nothing was changed. ${error.message}`;
  }
});

show();
