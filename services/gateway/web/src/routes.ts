import type { ComponentType } from "preact";

/** A page is a module's default export. The path's `:names` are its props. */
export type PageLoader = () => Promise<{ default: ComponentType<never> }>;

/** The first path that matches wins. */
export const routes: Record<string, PageLoader> = {
  "/": () => import("./labs/LabsPage"),
  "/signin": () => import("./account/SignInPage"),
};
