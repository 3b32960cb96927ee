import "../widgets/admin-names.js";
import "../widgets/fresh-page.js";
import "../widgets/pictures.js";
import "../widgets/upload-limit.js";
