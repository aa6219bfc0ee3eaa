import { type ReactNode, useEffect, useId, useRef } from "react";

interface Props {
  title: string;
  /** The label of the button that goes ahead. Without it there is only Close. */
  action?: string | undefined;
  destructive?: boolean | undefined;
  /** While it is set, the button does nothing. */
  blocked?: boolean | undefined;
  onAction: () => void;
  /** Set while work is under way. Cancel then calls it, and leaves the dialog open to say how far the work got. */
  onStop?: (() => void) | undefined;
  onClose: () => void;
  children: ReactNode;
}

/** Cancel comes before the action, so a stray Enter on a dialog that has just opened does no harm. */
export function Dialog({ title, action, destructive, blocked, onAction, onStop, onClose, children }: Props): ReactNode {
  const [dialog, titleId, actionId] = [useRef<HTMLDialogElement>(null), useId(), useId()];
  useEffect(() => dialog.current?.showModal(), [dialog]);
  return (
    <dialog
      ref={dialog}
      aria-labelledby={titleId}
      onClose={onClose}
      onCancel={(event) => {
        if (!onStop) return;
        event.preventDefault();
        onStop();
      }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          // Any button in a form submits it unless it says otherwise, and only this one may go ahead.
          if (event.nativeEvent.submitter?.id === actionId && !blocked) onAction();
        }}
      >
        <h2 id={titleId}>{title}</h2>
        {children}
        <div className="buttons">
          <button type="button" onClick={onStop ?? (() => dialog.current?.close())}>
            {action ? "Cancel" : "Close"}
          </button>
          {action && (
            <button id={actionId} className={destructive ? "danger" : "primary"} aria-disabled={blocked}>
              {action}
            </button>
          )}
        </div>
      </form>
    </dialog>
  );
}
