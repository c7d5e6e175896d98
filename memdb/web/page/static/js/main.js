import { followJournal } from "./data/journal.js";
import { Shell } from "./shell.js";

followJournal();
Vue.createApp(Shell).mount("#app");
