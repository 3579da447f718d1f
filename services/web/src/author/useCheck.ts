import { useEffect, useState } from "preact/hooks";
import { ApiError, api, asError } from "../api/client";
import type { EditorProblem } from "../editor/Editor";
import type { Family } from "../labs/types";

export type Files = Record<string, string>;

export interface Check {
  /** The latest answer, which stays in view while the next is awaited. */
  report?: { ok: boolean; families: Family[]; problems: (EditorProblem & { file: string })[] };
  error?: Error;
  pending: boolean;
}

const PAUSE_MS = 350;
const RETRY_MS = 2000;
const COMPILED = ["lab.scg", "lab.conf", "model.lua", "cim.lua"];

/** Compiles the files at the gateway whenever the typing pauses. */
export function useCheck(name: string, files: Files): Check {
  const compiled = Object.entries(files).filter(([file]) => COMPILED.includes(file));
  const request = JSON.stringify({ name, files: Object.fromEntries(compiled) });
  const [answer, setAnswer] = useState<Omit<Check, "pending"> & { request?: string }>({});
  useEffect(() => {
    let outdated = false;
    const check = async () => {
      try {
        const report = await api.post<Check["report"]>("/checks", JSON.parse(request));
        if (!outdated) setAnswer({ request, report });
      } catch (thrown) {
        if (outdated) return;
        setAnswer({ request, error: asError(thrown) });
        if (thrown instanceof ApiError && thrown.passing) timer = setTimeout(check, RETRY_MS);
      }
    };
    let timer = setTimeout(check, PAUSE_MS);
    return () => {
      outdated = true;
      clearTimeout(timer);
    };
  }, [request]);
  return { ...answer, pending: answer.request !== request };
}
