/**
 * A member that each route's reply has, since a Wi-Fi sign-in page or a wrong URL can answer 200 to
 * anything. Reset, signing out and deleting have replies with no members.
 * @type {Partial<Record<string, string>>}
 */
const HALLMARKS = {
  "account/create-recovery-code": "recoveryCode",
  "account/export": "playerId",
  "account/get-data": "version",
  "account/link": "linked",
  "account/set-data": "version",
  "account/set-name": "name",
  "account/sign-out-others": "sessionToken",
  batch: "rulesRevision",
  catalogue: "catalogue",
  "get-updated-state": "rulesRevision",
  leaderboard: "own",
  "merge-wells": "rulesRevision",
  "move-well": "rulesRevision",
  "place-well": "rulesRevision",
  play: "game",
  "progression/leaderboard": "own",
  "purchases/redeem": "outcome",
  "sign-in": "sessionToken",
};

/**
 * Whether the body of a 200 came from something other than the API.
 * @param {string} route
 * @param {unknown} body
 */
export function isForeign(route, body) {
  if (typeof body !== "object" || body === null || Array.isArray(body)) return true;
  const hallmark = HALLMARKS[route] ?? (route.startsWith("progression/") ? "progress" : undefined);
  return hallmark !== undefined && !(hallmark in body);
}
