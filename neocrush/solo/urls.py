from django.urls import path

from neocrush.solo import views

urlpatterns = [
    path("daily", views.daily_page, name="daily"),
    path("daily/<uuid:entry_id>", views.shared_daily, name="daily_result"),
    path("puzzles", views.course_page, {"mode": "puzzle"}, name="puzzle"),
    path("bosses", views.course_page, {"mode": "boss"}, name="boss"),
    path("learn", views.course_page, {"mode": "lesson"}, name="lesson"),
    path("duel", views.duel_lesson_page, name="duel"),
    path("guide", views.guide_page, name="guide"),
    path("levels", views.level_list, name="levels"),
    path("levels/new", views.edit_level, name="new_level"),
    path("levels/<int:level_id>", views.level_page, name="level"),
    path("levels/<int:level_id>/edit", views.edit_level, name="edit_level"),
    path("levels/<int:level_id>/publish", views.publish_level, name="publish_level"),
    path("levels/<int:level_id>/withdraw", views.withdraw_level, name="withdraw_level"),
    path("levels/<int:level_id>/delete", views.delete_level, name="delete_level"),
    path("levels/<int:level_id>/like", views.like_level, name="like_level"),
    path("levels/<int:level_id>/unlike", views.unlike_level, name="unlike_level"),
    path("levels/<int:level_id>/report", views.report_level, name="report_level"),
    path("settings", views.settings_page, name="settings"),
]
