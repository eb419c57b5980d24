// What a model's first view can do without. The release build makes it a file of its own.

export { faceActions, fieldActions, partActions } from "./actions/commands.js";
export { showContextMenu } from "./actions/context-menu.js";
export { takeFirstStep } from "./actions/first-step.js";
export { pickerFor } from "./bytes/pickers.js";
export { TextEditor } from "./bytes/text-editor.js";
export { changeCommands, move, takeDrop } from "./changes/commands.js";
export { showChanges } from "./changes/list.js";
export { saveOutermost } from "./changes/save.js";
export { exportCommands, exportPart } from "./export/commands.js";
export { Palette } from "./find/palette.js";
export { showKeys } from "./panes/keys.js";
export { carryEdits } from "./share/carry.js";
export { shareCommands } from "./share/commands.js";
export { makeTool, studyCommands } from "./study/tools.js";
export { makeTable } from "./table/table-view.js";
export { sourceOf } from "./views/source.js";
export { makeView } from "./views/view.js";
