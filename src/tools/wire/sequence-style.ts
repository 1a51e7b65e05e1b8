/** Draws the cells of `captures/views/sequence.ts`. It is text, since the HTML page and the viewer both use it. */
export const SEQUENCE_STYLE = `
.sequence-track { display: grid; flex: 0 1 calc(var(--gaps) * 230px + 128px); align-self: stretch; min-width: 0;
  grid-template-columns: 64px repeat(var(--gaps), minmax(0, 1fr)) 64px; font-size: 12px; line-height: 16px; }
.sequence-cell { position: relative; display: flex; align-items: flex-end; justify-content: center; min-width: 0;
  padding: 4px 10px 14px; border-right: 1px solid var(--line-strong); text-align: center; }
.sequence-cell:last-child { border: none; }
.sequence-cell::before, .sequence-cell::after { position: absolute; }
.sequence-cell.line::before { content: ""; right: -1px; bottom: 9px; left: 0; border-top: 1.5px solid var(--tone, var(--muted)); }
.sequence-cell:is(.to-left, .to-right)::after { content: ""; bottom: 5px; border: 4.5px solid transparent; }
.sequence-cell.to-right::after { right: 0; border-right: none; border-left: 9px solid var(--tone, var(--muted)); }
.sequence-cell.to-left::after { left: 0; border-left: none; border-right: 9px solid var(--tone, var(--muted)); }
.sequence-cell.stop::after { content: ""; right: -5px; bottom: 14px; border: 4.5px solid var(--tone, var(--muted));
  border-radius: 50%; }
.sequence-label { min-width: 0; color: var(--tone, var(--text)); font-weight: 500; }
.sequence-lane { display: flex; align-items: center; min-width: 0; }
.sequence-lane:first-child { grid-column-start: 2; }
.sequence-lane > span { flex: 0 0 128px; min-width: 0; margin-left: -64px; color: var(--text); font-size: 11.5px;
  font-weight: 600; line-height: 14px; text-align: center; white-space: normal; overflow-wrap: anywhere; }
`;
