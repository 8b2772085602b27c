import "partlab/element";

// The one-file page has no icon file beside it, but its logo is inlined.
document.querySelector<HTMLLinkElement>("link[rel=icon]")!.href = document.querySelector("img")!.src;

const THEME_KEY = "partlab-theme";
const page = document.documentElement.style;

document.querySelector("#theme")?.addEventListener("click", () => {
  const dark = page.colorScheme ? page.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  page.colorScheme = dark ? "light" : "dark";
  localStorage.setItem(THEME_KEY, page.colorScheme);
});

// Last, since it throws where the browser blocks storage.
page.colorScheme = localStorage.getItem(THEME_KEY) ?? "";
