import "../widgets/admin-names.js";
import "../widgets/display-choice.js";
import "../widgets/fresh-page.js";
import "../widgets/large-upload.js";
import "../widgets/pictures.js";
import "../widgets/upload-limit.js";
