// Ties each timeline to its video: a line follows playback, a click pauses on that frame, and the arrow keys step.
for (const section of document.querySelectorAll(".sequence")) {
  const video = section.querySelector("video");
  const timeline = section.querySelector(".timeline");
  if (!video || !timeline) continue;
  const fps = Number(timeline.dataset.fps);
  const frames = Number(timeline.dataset.frames);
  const follow = () => {
    timeline.style.setProperty("--now", `${(100 * video.currentTime * fps) / frames}%`);
    if (!video.paused) requestAnimationFrame(follow);
  };
  const show = (frame) => {
    video.pause();
    video.currentTime = (Math.min(Math.max(frame, 0), frames - 1) + 0.5) / fps;
  };
  timeline.classList.add("live");
  timeline.tabIndex = 0;
  video.addEventListener("play", follow);
  video.addEventListener("seeking", () => video.paused && follow());
  timeline.addEventListener("click", (event) => {
    // A mark is wider than its frame, so it names that frame itself.
    if (event.target.dataset.frame) return show(Number(event.target.dataset.frame));
    const lane = event.target.closest(".spans")?.getBoundingClientRect();
    if (lane) show(Math.floor(((event.clientX - lane.left) / lane.width) * frames));
  });
  const step = (event) => {
    const direction = { ArrowLeft: -1, ArrowRight: 1, ",": -1, ".": 1 }[event.key];
    if (!direction || event.altKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    show(Math.floor(video.currentTime * fps) + direction);
  };
  section.addEventListener("keydown", step, { capture: true });
}
