import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that the site works under any path.
  base: "./",
  build: { chunkSizeWarningLimit: 600, reportCompressedSize: false },
  preview: { host: "127.0.0.1" },
});
