import type { ServerRow } from "@ingot/proto/console";
import { type ReactNode, useState } from "react";
import { ChangeDialog } from "./change-dialog.tsx";
import { type Deed, deeds, powerDeeds, relabelling } from "./deeds.ts";

type Asked = Deed | "label" | "power";

interface DialogProps {
  servers: readonly ServerRow[];
  onClose: () => void;
}

function LabelDialog(props: DialogProps): ReactNode {
  const [text, setText] = useState("");
  return (
    <ChangeDialog {...props} verb="Label" deed={relabelling(text)}>
      <label className="field">
        Labels
        <input
          value={text}
          placeholder="rack=7 zone=a old-"
          spellCheck={false}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
    </ChangeDialog>
  );
}

function PowerDialog(props: DialogProps): ReactNode {
  const [deed, setDeed] = useState<Deed>();
  return (
    <ChangeDialog {...props} verb={deed?.verb ?? "Power"} deed={deed ?? "Choose what to do."}>
      <fieldset>
        <legend>Action</legend>
        {powerDeeds.map((each) => (
          <label key={each.verb}>
            <input type="radio" name="action" checked={each === deed} onChange={() => setDeed(each)} />{" "}
            {each.verb.replace(/ of$/, "")}
          </label>
        ))}
      </fieldset>
    </ChangeDialog>
  );
}

/** The buttons stay for a person who may not use them: RBAC can differ by name, and the API server has the last word. */
export function Actions({
  servers,
  offersWipe = false,
}: {
  servers: readonly ServerRow[];
  offersWipe?: boolean;
}): ReactNode {
  // The servers as they were when the question was put, so that the answer covers nothing that has happened since.
  const [open, setOpen] = useState<{ asked: Asked; servers: readonly ServerRow[] }>();
  const button = (label: string, asked: Asked, fitting: readonly ServerRow[]): ReactNode => (
    <button disabled={fitting.length === 0} onClick={() => setOpen({ asked, servers: fitting })}>
      {label}
    </button>
  );
  const props = { servers: open?.servers ?? [], onClose: () => setOpen(undefined) };
  return (
    <div className="actions" role="group" aria-label="Actions">
      {button(
        "Accept",
        deeds.accept,
        servers.filter(({ accepted }) => !accepted),
      )}
      {button(
        "Cordon",
        deeds.cordon,
        servers.filter(({ cordoned }) => !cordoned),
      )}
      {button(
        "Uncordon",
        deeds.uncordon,
        servers.filter(({ cordoned }) => cordoned),
      )}
      {button("Label", "label", servers)}
      {button("Power", "power", servers)}
      {offersWipe &&
        button(
          "Wipe",
          deeds.wipe,
          servers.filter(({ wipeCode, accepted }) => wipeCode && accepted),
        )}
      {open?.asked === "label" && <LabelDialog {...props} />}
      {open?.asked === "power" && <PowerDialog {...props} />}
      {typeof open?.asked === "object" && <ChangeDialog {...props} verb={open.asked.verb} deed={open.asked} />}
    </div>
  );
}
