// Browsers load no modules from a file: address, so there main.js never runs and cannot say why.
// This is a plain script, and not inline, which a host's Content-Security-Policy may forbid.

if (location.protocol === "file:") {
  document.title = "This game needs a web server";
  document
    .querySelector("main .notice")
    ?.replaceChildren(
      "This game cannot be opened as a file. Put its folder on a web server, and open it from there.",
    );
}
