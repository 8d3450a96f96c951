import { Braces, ClipboardList, Dices, ExternalLink, Feather, Image, Music, Timer } from "lucide-preact";
import { catalogue, servers } from "../state/servers.js";
import { isExample } from "../state/site.js";
import { exploring, openDialog, view } from "../state/view.js";
import { set } from "./parts.js";

const TOUR = [
  ["roll_dice", "Roll dice", "An interactive app", Dices],
  ["draw_fractal", "Draw a fractal", "An image", Image],
  ["book_table", "Book a table", "A form to fill in", ClipboardList],
  ["write_haiku", "Write a haiku", "Sampling", Feather],
  ["count_down", "Count down", "Live progress", Timer],
  ["link_account", "Link an account", "Consent to a URL", ExternalLink],
  ["measure_text", "Measure a text", "Structured output", Braces],
  ["play_chord", "Play a chord", "Audio", Music],
] as const;

export function Welcome() {
  const stops = TOUR.flatMap(([name, title, feature, Icon]) => {
    const entry = catalogue.value.find(
      ({ server, tool, enabled }) => enabled && isExample(server) && tool.name === name,
    );
    if (!entry) return [];
    function open() {
      exploring.value = { kind: "tools", server: entry?.server, id: name };
      view.value = "explore";
    }
    return (
      <button key={name} type="button" class="card" onClick={open}>
        <span class="tile">
          <Icon />
        </span>
        <span class="lines">
          <strong>{title}</strong>
          <small>{feature}</small>
        </span>
      </button>
    );
  });

  return (
    <div class="scroller">
      <div class="column welcome">
        <img src="icon.svg" alt="" width="52" height="52" />
        <h2>Your MCP servers, in a browser tab</h2>
        <p>
          There is no back end: this page talks to servers and models itself, with a client written in Rust
          and compiled to WebAssembly.
        </p>
        {stops.length > 0 && <h3 class="eyebrow">Try a tool, no model needed</h3>}
        <div class="tour">{stops}</div>
        {servers.value.length === 0 && (
          <button type="button" class="button primary" onClick={set(openDialog, { name: "add-server" })}>
            Add your first server
          </button>
        )}
      </div>
    </div>
  );
}
