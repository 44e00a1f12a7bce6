<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/faultline/Faultline">
    <file alias="gtk/help-overlay.ui">fl-shortcuts.ui</file>
    <file>style-cards.css</file>
    <file>style-checkup.css</file>
    <file>style-dark.css</file>
    <file>style-data.css</file>
    <file>style-findings.css</file>
    <file>style-form.css</file>
    <file>style-hc.css</file>
    <file>style-help.css</file>
    <file>style-report.css</file>
    <file>style-sensors.css</file>
    <file>style-story.css</file>
    <file>style.css</file>
  </gresource>
  <gresource prefix="/org/faultline/Faultline/ui">
    <file>fl-burn-panel.ui</file>
    <file>fl-canvas.ui</file>
    <file>fl-card-banner.ui</file>
    <file>fl-case-form.ui</file>
    <file>fl-cell-panel.ui</file>
    <file>fl-checkup-answer-view.ui</file>
    <file>fl-checkup-list.ui</file>
    <file>fl-checkup-progress.ui</file>
    <file>fl-checkup-setup.ui</file>
    <file>fl-checkup-window.ui</file>
    <file>fl-component-grid.ui</file>
    <file>fl-connect-dialog.ui</file>
    <file>fl-data-bar.ui</file>
    <file>fl-device-chooser.ui</file>
    <file>fl-device-window.ui</file>
    <file>fl-display-panel.ui</file>
    <file>fl-editor.ui</file>
    <file>fl-evidence-row.ui</file>
    <file>fl-field-choice.ui</file>
    <file>fl-field-row.ui</file>
    <file>fl-find-bar.ui</file>
    <file>fl-findings-panel.ui</file>
    <file>fl-go-to-cell.ui</file>
    <file>fl-help-window.ui</file>
    <file>fl-inspector.ui</file>
    <file>fl-launch-browser.ui</file>
    <file>fl-launch-facts.ui</file>
    <file>fl-launch-row.ui</file>
    <file>fl-launch-tabs.ui</file>
    <file>fl-launch-view.ui</file>
    <file>fl-memtest-panel.ui</file>
    <file>fl-output-view.ui</file>
    <file>fl-page-stack.ui</file>
    <file>fl-program-form.ui</file>
    <file>fl-program-place.ui</file>
    <file>fl-record-dialog.ui</file>
    <file>fl-report-window.ui</file>
    <file>fl-sender-panel.ui</file>
    <file>fl-scenario-listing.ui</file>
    <file>fl-sensor-panel.ui</file>
    <file>fl-sidebar.ui</file>
    <file>fl-status-strip.ui</file>
    <file>fl-step-list.ui</file>
    <file>fl-step-row.ui</file>
    <file>fl-story-panel.ui</file>
    <file>fl-text-pane.ui</file>
    <file>fl-timeline-bar.ui</file>
    <file>fl-trace-strip.ui</file>
    <file>fl-value-table.ui</file>
    <file>fl-verdict-panel.ui</file>
    <file>fl-verdict-view.ui</file>
    <file>fl-viewer.ui</file>
    <file>fl-window.ui</file>
  </gresource>
  <gresource prefix="/org/faultline/Faultline/icons/scalable/actions">
    <file alias="fl-branches-symbolic.svg">icons/fl-branches-symbolic.svg</file>
    <file alias="fl-burn-symbolic.svg">icons/fl-burn-symbolic.svg</file>
    <file alias="fl-case-symbolic.svg">icons/fl-case-symbolic.svg</file>
    <file alias="fl-cpu-symbolic.svg">icons/fl-cpu-symbolic.svg</file>
    <file alias="fl-explosion-symbolic.svg">icons/fl-explosion-symbolic.svg</file>
    <file alias="fl-gpu-symbolic.svg">icons/fl-gpu-symbolic.svg</file>
    <file alias="fl-guess-symbolic.svg">icons/fl-guess-symbolic.svg</file>
    <file alias="fl-heat-symbolic.svg">icons/fl-heat-symbolic.svg</file>
    <file alias="fl-inspector-symbolic.svg">icons/fl-inspector-symbolic.svg</file>
    <file alias="fl-match-symbolic.svg">icons/fl-match-symbolic.svg</file>
    <file alias="fl-matmul-symbolic.svg">icons/fl-matmul-symbolic.svg</file>
    <file alias="fl-memory-symbolic.svg">icons/fl-memory-symbolic.svg</file>
    <file alias="fl-partial-symbolic.svg">icons/fl-partial-symbolic.svg</file>
    <file alias="fl-pending-symbolic.svg">icons/fl-pending-symbolic.svg</file>
    <file alias="fl-picture-symbolic.svg">icons/fl-picture-symbolic.svg</file>
    <file alias="fl-precision-symbolic.svg">icons/fl-precision-symbolic.svg</file>
    <file alias="fl-program-symbolic.svg">icons/fl-program-symbolic.svg</file>
    <file alias="fl-rounding-symbolic.svg">icons/fl-rounding-symbolic.svg</file>
    <file alias="fl-table-symbolic.svg">icons/fl-table-symbolic.svg</file>
    <file alias="fl-trouble-symbolic.svg">icons/fl-trouble-symbolic.svg</file>
    <file alias="fl-vram-symbolic.svg">icons/fl-vram-symbolic.svg</file>
    <file alias="fl-waiting-symbolic.svg">icons/fl-waiting-symbolic.svg</file>
    <file alias="fl-wrong-symbolic.svg">icons/fl-wrong-symbolic.svg</file>
  </gresource>
  <gresource prefix="/org/faultline/Faultline/icons/scalable/apps">
    <file>org.faultline.Faultline.svg</file>
  </gresource>
  <gresource prefix="/org/faultline/Faultline">
    <file>examples/life.case</file>
    <file>examples/life-in-place.case</file>
    <file>examples/missing-barrier.case</file>
    <file>examples/other-digits.case</file>
    <file>examples/past-the-end.case</file>
    <file>examples/unwritten-input.case</file>
  </gresource>
  <gresource prefix="/org/faultline/Faultline/help">
    <file>bit.png</file>
    <file>blocks.png</file>
    <file>edge.png</file>
    <file>everywhere.png</file>
    <file>isolated.png</file>
    <file>noise.png</file>
    <file>non-finite.png</file>
    <file>stripes.png</file>
    <file>unwritten.png</file>
  </gresource>
</gresources>
