import { access, useToken } from "../data/api.js";
import { field, submitted } from "../parts/controls.js";
import { failure } from "../parts/states.js";

const { h } = Vue;

export const signIn = () =>
  h("main", { class: "sign-in" }, [
    h("form", { class: "panel", onSubmit: submitted(({ token }) => useToken(token.trim())) }, [
      h("img", { src: "page/icon.svg", alt: "", width: 40, height: 40 }),
      h("h1", "This server needs a token"),
      h("p", ["Its owner can make one with ", h("code", "memdb token create"), "."]),
      field("Token", "token", {
        type: "password",
        required: true,
        autofocus: true,
        pattern: " *[!-~]+ *",
        help: "It is kept only until you close this tab.",
      }),
      access.hasToken && failure({ message: "That token was not accepted", hint: "It may be mistyped, or revoked." }),
      h("button", { class: "primary" }, "Continue"),
    ]),
  ]);
