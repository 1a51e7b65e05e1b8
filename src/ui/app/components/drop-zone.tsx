import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

/** A browser would leave the page for a file that is dropped where nothing takes it. */
export function refuseStrayFiles(): void {
  const refuse = (event: DragEvent): void => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  };
  for (const type of ["dragover", "drop"] as const) addEventListener(type, refuse, { capture: true });
}

function carriesFiles(event: DragEvent): event is DragEvent & { dataTransfer: DataTransfer } {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

/** Takes files that are dropped anywhere on the page. @returns whether some are being dragged over it */
export function useDroppedFiles(onFiles: (files: File[]) => void): boolean {
  const [isOver, setOver] = useState(false);
  const latest = useRef(onFiles);
  latest.current = onFiles;
  useEffect(() => {
    const unmount = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!carriesFiles(event)) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = "copy";
      setOver(event.type === "dragover");
      if (event.type === "drop") latest.current([...event.dataTransfer.files]);
    };
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: unmount.signal });
    return () => unmount.abort();
  }, []);
  return isOver;
}

interface PickerProps {
  /** Of the button, as in "Choose a capture". */
  label: string;
  multiple?: boolean;
  onFiles(files: File[]): void;
}

export function FilePicker({ label, multiple, onFiles }: PickerProps): VNode {
  const onChange = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    onFiles([...input.files!]);
    // Else the same file cannot be chosen again.
    input.value = "";
  };
  return (
    <label class="button">
      <Icon name="upload" />
      {label}
      <input type="file" class="visually-hidden" multiple={multiple} onChange={onChange} />
    </label>
  );
}

export function DropZone({ children, ...picker }: PickerProps & { children: ComponentChildren }): VNode {
  const isOver = useDroppedFiles(picker.onFiles);
  return (
    <div class={isOver ? "drop-zone over" : "drop-zone"}>
      <div>{children}</div>
      <FilePicker {...picker} />
    </div>
  );
}
