// Uses a report as a reader would, and replaces the page with what it saw, as JSON.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const rows = () => all("#rows .row").map((row) => Number(row.firstChild.textContent));
  const heading = () => one("#details h2").textContent.split(" ")[0];
  const click = (node) => node.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const press = (key) =>
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  const set = (selector, value, event) => {
    one(selector).value = value;
    one(selector).dispatchEvent(new Event(event));
  };
  const seen = { errors: [], rows: rows(), edges: all("#edges path").length };
  window.onerror = (message) => seen.errors.push(message);

  click(one("#rows .row"));
  seen.clicked = heading();
  press("ArrowDown");
  seen.moved = heading();
  press("Escape");
  seen.escaped = heading();
  click(one("#details .link"));
  const { top, bottom } = one(".row.chosen").getBoundingClientRect();
  seen.linked = heading();
  seen.linked_row_is_in_view = top >= 0 && bottom <= innerHeight;
  seen.boxes = all("#memory rect").map((box) => click(box) && heading());

  set("#order", "flops", "change");
  seen.sorted = rows();
  set("#order", "", "change");
  set("#filter", " <B>head ", "input");
  seen.filtered = rows();
  seen.filtered_sources = all("#rows .row > :nth-child(3)").map((cell) => cell.textContent);
  seen.count = one("#count").textContent;
  seen.bright_boxes = all("#memory rect:not(.faded)").length;
  set("#filter", "", "input");

  set("#entry", "b", "change");
  seen.second_entry = one("#totals dd").textContent;
  document.body.textContent = encodeURIComponent(JSON.stringify(seen));
}
