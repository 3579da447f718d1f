import type { ComponentType } from "preact";

/** A page is a module's default export. The path's `:names` are its props. */
export type PageLoader = () => Promise<{ default: ComponentType<never> }>;

/** The first path that matches wins. */
export const routes: Record<string, PageLoader> = {
  "/": () => import("./labs/LabsPage"),
  "/signin": () => import("./account/SignInPage"),
  "/learn": () => import("./learn/LearnPage"),
  "/inbox": () => import("./play/InboxPage"),
  "/play/practice/:id": () => import("./play/PracticePage"),
  "/play/:id": () => import("./play/MatchPage"),
  "/labs/:lab/practice": () => import("./play/PracticeSetupPage"),
  "/labs/:lab/games": () => import("./replay/GamesPage"),
  "/games/:id": () => import("./replay/GamePage"),
};
