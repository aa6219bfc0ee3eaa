import { type ReactNode, useState } from "react";

const themeKey = "ingot-theme";
const root = document.documentElement;
root.dataset.theme = localStorage.getItem(themeKey) ?? "system";

export function ThemePicker(): ReactNode {
  const [theme, setTheme] = useState(root.dataset.theme);
  function choose(chosen: string): void {
    localStorage.setItem(themeKey, chosen);
    root.setAttribute("data-theme", chosen);
    setTheme(chosen);
  }
  return (
    <select aria-label="Theme" value={theme} onChange={({ target }) => choose(target.value)}>
      <option value="system">System theme</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  );
}
