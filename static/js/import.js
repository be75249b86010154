import { takeDrops } from "./dropping.js";

const form = document.querySelector("[data-takes-drops]");
takeDrops(form, ({ files }) => {
  form.elements.file.files = files;
  form.elements.text.value = "";
});
