import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { User } from "./types";

export interface Session {
  /** Null for a visitor. */
  user: User | null;
  signup: "open" | "invitation" | "off";
  /** Call it after anything that changes the user: signing in, joining or pushing a lab. */
  refresh: () => Promise<void>;
}

export const SessionContext = createContext<Session>({
  user: null,
  signup: "off",
  refresh: () => Promise.resolve(),
});

export function useSession(): Session {
  return useContext(SessionContext);
}

export function ownsLab(user: User | null, lab: string): boolean {
  return user !== null && (user.role === "admin" || user.owns.includes(lab));
}

export function isMember(user: User | null, lab: string): boolean {
  return ownsLab(user, lab) || (user?.member_of.includes(lab) ?? false);
}

export function mayOwnLabs(user: User | null): boolean {
  return user !== null && user.role !== "scholar";
}
