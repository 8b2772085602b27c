import { msg, str } from "@lit/localize";
import { css, html, LitElement, nothing } from "lit";
import { messageOf } from "../client/error.js";
import { open } from "../client/lab.js";
import { traitsOf } from "./engines.js";
import { Session } from "./session.js";
import { base, tokens } from "./styles.js";
import { define } from "./view.js";
import "./views/alerts.js";
import "./views/data-pane.js";
import "./views/explanation.js";
import { type Markup, segments } from "./views/parts.js";
import "./views/script-pane.js";
import "./views/status-bar.js";

const carriesFiles = (event: DragEvent): boolean => Boolean(event.dataTransfer?.types.includes("Files"));

/**
 * `<partlab-playground engine="hive"><pre>SQL</pre></partlab-playground>`. Without the `<pre>` it starts with the engine's
 * example. With `storage="NAME"` the workspace is kept in IndexedDB. The slots `start` and `end` are the ends of its
 * top bar.
 */
export class Playground extends LitElement {
  static override properties = { session: { state: true }, failure: { state: true }, dragging: { state: true } };
  static override styles = [
    base,
    tokens,
    css`
      :host {
        height: 720px;
        container-type: size;
        background: var(--surface);
      }
      .frame {
        position: relative;
        display: flex;
        flex-direction: column;
        height: 100%;
      }
      header {
        display: flex;
        align-items: center;
        flex-wrap: wrap;
        gap: 6px 14px;
        min-height: 52px;
        padding: 6px 18px;
        border-bottom: 1px solid var(--line);
      }
      .panes {
        display: grid;
        flex: 1;
        grid-template: minmax(0, 5fr) minmax(0, 4fr) / minmax(340px, 7fr) minmax(0, 11fr);
        min-height: 0;
      }
      partlab-explanation {
        grid-area: 1 / 2 / 3;
        padding: 16px 22px;
        overflow: auto;
        border-left: 1px solid var(--line);
        background: var(--ground);
      }
      .waiting {
        margin: auto;
        padding: 18px;
      }
      .drop {
        position: absolute;
        z-index: 300;
        inset: 8px;
        display: grid;
        place-items: center;
        border: 2px dashed var(--accent);
        border-radius: 12px;
        background: color-mix(in srgb, var(--selected) 88%, transparent);
        font-size: 18px;
        font-weight: 600;
        pointer-events: none;
      }
      @container (width < 860px) {
        header {
          gap: 6px 10px;
          padding: 6px 12px;
        }
        .panes {
          display: block;
          overflow: auto;
        }
        partlab-script-pane {
          height: max(300px, 58cqh);
        }
        partlab-data-pane {
          max-height: 230px;
        }
        partlab-explanation {
          padding: 14px 12px;
          overflow: visible;
          border-top: 1px solid var(--line);
          border-left: 0;
        }
      }
      @container (width < 520px) {
        .engines {
          order: 1;
          width: 100%;
        }
      }
    `,
  ];
  declare private session?: Session;
  declare private failure?: string;
  declare private dragging?: boolean;

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener("beforeunload", this.#askBeforeLeaving);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener("beforeunload", this.#askBeforeLeaving);
  }

  override async firstUpdated(): Promise<void> {
    try {
      const engine = this.getAttribute("engine") ?? "hive";
      const lab = await open({
        engine,
        name: this.getAttribute("storage") ?? undefined,
        script: this.querySelector("pre")?.textContent?.trim() ?? traitsOf(engine).example,
      });
      this.session = new Session(lab);
      // The engine switch shows the workspace too.
      this.session.addEventListener("change", () => this.requestUpdate());
    } catch (error) {
      this.failure = messageOf(error);
    }
  }

  override render(): Markup {
    const { session } = this;
    return html`<div
      class="frame"
      @dragover=${this.#dragOver}
      @dragleave=${() => (this.dragging = false)}
      @drop=${this.#drop}
    >
      <header>
        <slot name="start"></slot>
        ${session ? this.#tools(session) : html`<span class="grow"></span>`}
        <slot name="end"></slot>
      </header>
      ${session ? this.#panes(session) : this.#waiting()}
      ${this.dragging ? html`<div class="drop">${msg("Drop a CSV file to make it a table")}</div>` : nothing}
    </div>`;
  }

  #waiting(): Markup {
    return this.failure
      ? html`<p class="waiting bad" role="alert">${msg(str`Partlab could not start. ${this.failure}`)}</p>`
      : html`<p class="waiting muted">${msg("Starting the engine…")}</p>`;
  }

  #tools(session: Session): Markup {
    const { engines, workspace } = session.lab;
    const labels = Object.fromEntries(engines.map((engine) => [engine, traitsOf(engine).label]));
    const picked = (event: Event): void => {
      const picker = event.target as HTMLInputElement;
      void session.upload([...(picker.files ?? [])]);
      // So that picking the same file again counts as a change.
      picker.value = "";
    };
    return html`
      <div class="engines" role="group" aria-label=${msg("Engine")}>
        ${segments(labels, workspace.engine, (engine) => void session.setEngine(engine))}
      </div>
      <span class="grow"></span>
      <button
        class="button"
        title=${msg("Load this engine's example. Your script goes to Versions")}
        @click=${() => session.loadExample()}
      >
        ${msg("Example")}
      </button>
      <button class="button" @click=${() => this.renderRoot.querySelector("input")?.click()}>${msg("Add CSV")}</button>
      <input type="file" accept=".csv,.tsv,.txt,.json,.jsonl,.ndjson" multiple hidden @change=${picked} />
    `;
  }

  #panes(session: Session): Markup {
    return html`
      <partlab-alerts .session=${session}></partlab-alerts>
      <div class="panes">
        <partlab-script-pane .session=${session}></partlab-script-pane>
        <partlab-data-pane .session=${session}></partlab-data-pane>
        <partlab-explanation .session=${session}></partlab-explanation>
      </div>
      <partlab-status-bar .session=${session}></partlab-status-bar>
    `;
  }

  readonly #askBeforeLeaving = (event: Event): void => {
    if (this.session?.unsaved) event.preventDefault();
  };

  readonly #dragOver = (event: DragEvent): void => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    this.dragging = true;
  };

  readonly #drop = (event: DragEvent): void => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    this.dragging = false;
    void this.session?.upload([...(event.dataTransfer?.files ?? [])]);
  };
}

define("partlab-playground", Playground);
