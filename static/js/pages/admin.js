import "../widgets/pictures.js";
import "../widgets/upload-limit.js";
