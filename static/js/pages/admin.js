import "../widgets/admin-names.js";
import "../widgets/pictures.js";
import "../widgets/upload-limit.js";
