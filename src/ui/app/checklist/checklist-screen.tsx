import type { VNode } from "preact";
import { type ArgsOf, download } from "../api.ts";
import { Tabs } from "../components/controls.tsx";
import { DocumentSelect, ExportButtons, ParamSelect, ScopeSelects } from "../components/list-controls.tsx";
import { Answered, Empty } from "../components/states.tsx";
import { TextFilter } from "../components/text-filter.tsx";
import { href, hrefWith, useRoute } from "../router.ts";
import { LibraryNote, useDocuments } from "../specs/documents.tsx";
import { useCall } from "../use-call.ts";
import { Requirements } from "./requirements.tsx";
import { TestCases } from "./test-cases.tsx";

type Level = ArgsOf<"list_all_requirements">["level"];

const LEVELS = (["shall", "should", "may", "conditional"] satisfies Level[]).map((value) => ({ value, label: value }));

export function Screen(): VNode {
  const { spec, section, role, level, q: text, tab } = useRoute().params;
  const showsTests = tab === "tests";
  const asked = spec ? { spec, section, role, level: level as Level } : undefined;
  const requirements = useCall("list_all_requirements", showsTests ? undefined : asked);
  const tests = useCall("list_all_tests", showsTests && spec ? { spec, section } : undefined);
  const shown = showsTests ? tests : requirements;
  const listing = useDocuments({ onIndexed: shown.error && shown.reload });

  const tabs = [
    { label: "Requirements", href: hrefWith({ tab: undefined }), isCurrent: !showsTests },
    { label: "Test cases", href: hrefWith({ tab: "tests" }), isCurrent: showsTests },
  ];
  return (
    <>
      <div class="toolbar list-toolbar">
        <DocumentSelect label="Document" param="spec" choices={listing.choices} />
        {asked && (
          <>
            <ScopeSelects spec={asked.spec} withRole={!showsTests} />
            {!showsTests && <ParamSelect label="Level" param="level" none="All" choices={LEVELS} />}
            <TextFilter label="Filter by text" />
            {!showsTests && (
              <ExportButtons
                fileName={`checklist-${spec}`}
                save={(format, name) => download("list_all_requirements", { ...asked, text }, format, name)}
              />
            )}
          </>
        )}
      </div>
      <LibraryNote listing={listing} />
      {asked ? <Tabs label="Lists" tabs={tabs} /> : <Answered call={listing}>{() => <Start />}</Answered>}
      {showsTests ? (
        <Answered call={tests}>{(answer) => <TestCases answer={answer} text={text} />}</Answered>
      ) : (
        <Answered call={requirements}>{(answer) => <Requirements answer={answer} text={text} />}</Answered>
      )}
    </>
  );
}

function Start(): VNode {
  return (
    <Empty title="Make a checklist" icon="check">
      <p>
        Choose a document above, or <a href={href("library")}>add one</a>. You get every requirement with its level,
        condition and test cases, ready to export.
      </p>
    </Empty>
  );
}
