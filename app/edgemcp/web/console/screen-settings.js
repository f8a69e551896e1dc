import { address, explained, get, post } from "./api.js";
import { action, card, confirmed, counted, facts, fill, h, liveArea, notice, quiet, row } from "./dom.js";
import { columns, field, input, listInput, loadSettings, select, settingsForm } from "./forms.js";
import { LEVELS } from "./levels.js";

async function tryCamera() {
  const { vapix } = await get("status.cgi");
  return vapix.ok ? notice("good", `The camera answers: ${vapix.model}.`) : notice("bad", explained(vapix));
}

const settingCards = (settings) => [
  card("Camera login",
    quiet("On a camera EdgeMCP has an account of its own, and uses this login only if that fails."),
    settingsForm(settings, columns(
      field("Address", input("vapixHost"), "Empty means the camera that it runs on."),
      field("User", input("vapixUser")),
      field("Password", input("vapixPass", { type: "password", autocomplete: "new-password" }),
        "Empty keeps a stored one, unless the address changes.")), tryCamera)),
  card("This page", settingsForm(settings, columns(
    field("Theme", select("theme", { light: "Light", dark: "Dark" })),
    field("Further host names", listInput("allowedHosts", 2),
      "Names under which it may be used over plain HTTP. An IP address always works.")))),
];

async function readBackup(file) {
  const backup = await new Response(file).json().catch(() => null);
  if (backup?.format !== "edgemcp-backup") throw new Error(`${file.name} is not an export of EdgeMCP.`);
  return backup;
}

function backupCard(onImported) {
  const [picker, output] = [h("input", { type: "file", accept: ".json" }), liveArea()];
  picker.onchange = action(output, async () => {
    const [file] = picker.files;
    picker.value = "";
    const backup = await readBackup(file);
    const summary = facts({
      Level: LEVELS[backup.settings?.accessLevel]?.title,
      "Direct port": backup.settings?.directPortEnabled ? "Open" : "Closed",
      Keys: backup.keys?.map(({ name }) => name).join(", ") || "None",
    });
    const effect = h("p", {}, "It replaces the settings and adds its keys, also any that were revoked since.");
    if (!(await confirmed(`Import ${file.name}?`, "Import", effect, summary))) return;
    const { keys, skipped } = await post("backup.cgi", backup);
    await onImported();
    const left = skipped.length > 0 && ` Left as pinned: ${skipped.join(", ")}.`;
    fill(output, notice("good", `Imported the settings and ${counted(keys, "key")}.`, left));
  });
  return card("Export and import",
    quiet("The file holds the settings and the keys' hashes, so clients go on working after a reinstall. " +
      "It holds no key and no password."),
    row(h("a", { className: "button", href: address("backup.cgi"), download: "" }, "Export")),
    field("Import a file", picker), output);
}

function render({ settings }) {
  const cards = h("div", { className: "stack" }, settingCards(settings));
  return [cards, backupCard(async () => fill(cards, settingCards(await loadSettings())))];
}

export default { id: "settings", title: "Settings", render };
