# Read by `npm run package`, which stages the app and supplies Electron.
appId: app.tandem.desktop
productName: Tandem
directories:
  app: dist/stage
  output: dist
  buildResources: resources/package
icon: resources/icon.png
# Plain files: the command, the decoder and node-pty's helper run as processes of their own.
asar: false
# The native modules are prebuilt for N-API.
npmRebuild: false
# Do not turn off the runAsNode fuse: `tandem`, `tandem serve` and the decoder run on Electron's own Node.
extraResources:
  - from: resources/package/bin
    to: bin
linux:
  # scripts/deb.js makes the .deb from this folder.
  # Not an AppImage, whose path changes at each start and would strand the agents that were connected.
  target: dir
  executableName: tandem-desktop
  category: Development
mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
  hardenedRuntime: true
  entitlements: resources/package/entitlements.plist
  entitlementsInherit: resources/package/entitlements.plist
  # macOS asks in Tandem's name for whatever a program in a pane wants, and ends or refuses it if the reason is missing.
  extendInfo:
    NSAppleEventsUsageDescription: A program in a Tandem pane wants to control another app.
    NSAudioCaptureUsageDescription: A program in a Tandem pane wants to record the system's sound.
    NSBluetoothAlwaysUsageDescription: A program in a Tandem pane wants to use Bluetooth.
    NSCalendarsFullAccessUsageDescription: A program in a Tandem pane wants to use your calendars.
    NSCalendarsUsageDescription: A program in a Tandem pane wants to use your calendars.
    NSCameraUsageDescription: A program in a Tandem pane wants to use the camera.
    NSContactsUsageDescription: A program in a Tandem pane wants to use your contacts.
    NSLocalNetworkUsageDescription: Phones that you pair, and programs in Tandem's panes, use the local network.
    NSLocationUsageDescription: A program in a Tandem pane wants to know your location.
    NSMicrophoneUsageDescription: Tandem records while you dictate to an agent. A program in a pane may also ask.
    NSPhotoLibraryUsageDescription: A program in a Tandem pane wants to use your photos.
    NSRemindersFullAccessUsageDescription: A program in a Tandem pane wants to use your reminders.
    NSRemindersUsageDescription: A program in a Tandem pane wants to use your reminders.
    NSSpeechRecognitionUsageDescription: A program in a Tandem pane wants to recognise speech.
    NSSystemAdministrationUsageDescription: A program in a Tandem pane wants to change the system's settings.
win:
  target: [nsis, zip]
nsis:
  oneClick: false
