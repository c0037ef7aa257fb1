import { Client } from "./api/client.js";
import { endsSession } from "./api/error.js";
import { API_URL } from "./config.js";
import { Absences } from "./game/absence.js";
import { Runs } from "./game/runs.js";
import { Wells } from "./game/wells.js";
import { accountScreen, signedOutScreen } from "./ui/account.js";
import { find, h } from "./ui/dom.js";
import { attempt, messageOf } from "./ui/feedback.js";
import { hillScreen } from "./ui/hill-screen.js";
import { showOnly, showScreens } from "./ui/screens.js";
import { timeSkipPanel } from "./ui/time-skip.js";
import { welcomeBack } from "./ui/welcome.js";
import { wellsScreen } from "./ui/wells-screen.js";

/** A page that crashes gets no last word, so the player's presence is noted as they play. */
const WATCH_EVERY_MS = 5000;

async function start() {
  const client = new Client({ url: API_URL || location.origin, storage: localStorage });
  const absences = new Absences(client, localStorage);
  const wells = new Wells(client);

  client.retrying.listen((retrying) => {
    find("#offline").hidden = !retrying;
  });
  client.sessionEnded.listen((error) => showOnly(signedOutScreen(client, error.name)));
  addEventListener("storage", ({ key, oldValue, newValue }) => {
    const otherTabChangedPlayer = key === client.storageKey("session") && oldValue && newValue;
    if (otherTabChangedPlayer) location.reload();
  });
  addEventListener("beforeunload", (event) => {
    if (!wells.isSaved) event.preventDefault();
  });

  const absence = await absences.comeBack();
  const comeBack = async () => welcomeBack(await absences.comeBack());
  const afterTimeSkip = async () => {
    client.expireAccessToken();
    absences.watch();
    await comeBack();
    if (client.progress) await client.getProgress();
  };
  showScreens([
    wellsScreen(client, wells, timeSkipPanel(client.url, afterTimeSkip)),
    hillScreen(client, new Runs(client, localStorage)),
    accountScreen(client),
  ]);
  welcomeBack(absence);

  setInterval(() => document.hidden || absences.watch(), WATCH_EVERY_MS);
  client.gameChanged.listen(() => document.hidden || absences.watch());
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) absences.watch();
    else attempt(comeBack);
  });
}

start().catch((error) => {
  if (endsSession(error)) return;
  const again = h("button", { onclick: () => location.reload() }, "Try again");
  const heading = h("h2", {}, "The game could not start");
  showOnly(h("div", { class: "card notice" }, heading, h("p", {}, messageOf(error)), again));
});
