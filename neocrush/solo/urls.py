from django.urls import path

from neocrush.solo.views import courses, daily, levels, settings

urlpatterns = [
    path("daily", daily.daily_page, name="daily"),
    path("daily/<uuid:entry_id>", daily.shared_result, name="daily_result"),
    path("puzzles", courses.course, {"mode": "puzzle"}, name="puzzle"),
    path("bosses", courses.course, {"mode": "boss"}, name="boss"),
    path("learn", courses.course, {"mode": "lesson"}, name="lesson"),
    path("guide", courses.guide, name="guide"),
    path("levels", levels.browse, name="levels"),
    path("levels/new", levels.edit, name="new_level"),
    path("levels/<int:level_id>", levels.level_page, name="level"),
    path("levels/<int:level_id>/edit", levels.edit, name="edit_level"),
    path("levels/<int:level_id>/publish", levels.publish, name="publish_level"),
    path("levels/<int:level_id>/withdraw", levels.withdraw, name="withdraw_level"),
    path("levels/<int:level_id>/delete", levels.delete, name="delete_level"),
    path("levels/<int:level_id>/like", levels.like, name="like_level"),
    path("levels/<int:level_id>/unlike", levels.unlike, name="unlike_level"),
    path("levels/<int:level_id>/report", levels.report, name="report_level"),
    path("settings", settings.settings_page, name="settings"),
]
