// A click on a column's heading sorts its table, and a second click turns the order round.
for (const table of document.querySelectorAll("table.figures")) {
  const headings = [...table.tHead.rows[0].cells];
  for (const [column, heading] of headings.entries()) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => {
      const sign = heading.ariaSort === "descending" ? 1 : -1;
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      const text = (row) => row.cells[column].textContent.trim();
      const isMissing = (row) => text(row) === "–";
      const compare = (a, b) => text(a) - text(b) || text(a).localeCompare(text(b), "en", { numeric: true });
      const rows = [...table.tBodies[0].rows];
      table.tBodies[0].append(...rows.sort((a, b) => isMissing(a) - isMissing(b) || sign * compare(a, b)));
    });
  }
}
