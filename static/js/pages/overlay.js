import "../widgets/live-region.js";
